// Sets up a new customer. A second run finds the workspace by its domain, and does not make another.
//   npx tsx examples/onboard.ts --name Acme --domain acme.example --admin it@acme.example [--bundle coroEssentials] [--apply]
import { parseArgs } from 'node:util';
import { Bundle } from 'workspace-security-sdk';
import { confirmed, required, run } from './support/connect.js';

await run(async (msp) => {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    options: { name: text, domain: text, admin: text, bundle: text, apply: { type: 'boolean' } },
  });
  const name = required('--name', values.name, 'Acme');
  const domain = required('--domain', values.domain, 'acme.example').toLowerCase();
  const adminEmail = required('--admin', values.admin, 'it@acme.example');
  const bundle = Bundle.options.find((each) => each === (values.bundle ?? 'coroEssentials'));
  if (!bundle) throw new Error(`--bundle must be one of ${Bundle.options.join(', ')}.`);

  const existing = (await msp.workspaces.search().toArray()).find(
    (each) => each.domain?.toLowerCase() === domain,
  );
  console.log(
    existing
      ? `1. Use the workspace ${existing.id}`
      : `1. Create ${name}, and invite ${adminEmail} as its admin`,
  );
  console.log(`2. Subscribe it to ${bundle}\n3. Protect ${adminEmail}\n4. Start billing`);
  if (!confirmed(values.apply)) return;

  const { id } =
    existing ??
    (await msp.workspaces.create({
      companyName: name,
      displayName: name,
      type: 'child',
      domain,
      adminEmail,
    }));
  const client = msp.forWorkspace(id);
  const { modules } = await client.subscriptions.bundleInfo({ bundles: [bundle] });
  await client.subscriptions.replace({ modules, bundles: [bundle] });
  if (!(await client.users.findByEmail(adminEmail))) await client.users.add([{ email: adminEmail }]);
  await client.subscriptions.start();
  console.log(`${name} is ready as workspace ${id}.`);
});
