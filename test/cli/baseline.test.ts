import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tenant, terminal, utf16 } from './support.js';

const variable = (name) => `\${${name}}`;
const withHook = (secret) =>
  JSON.stringify([
    {
      domain: 'customer-1.example',
      webhooks: [
        {
          name: 'psa',
          url: 'https://psa.example/in',
          secret,
          applyToAllDescendants: false,
          triggers: ['workspaceCreated'],
        },
      ],
    },
  ]);

test("a spreadsheet's customers are checked, created once, and then have no drift", async () => {
  const { cli, json, file, mock, writes } = await tenant();
  const csv = 'Domain;Company name;Admin email;Subscribed\nacme.example;Café Acme;it@acme.example;yes\n';
  const line = `baseline ${file('customers.csv', Buffer.from(csv, 'latin1'))}`;
  expect(await cli(`${line} --check`)).toMatchObject({ code: 3, stdout: expect.stringContaining('[BILLS]') });
  expect(writes()).toEqual([]);
  const { code, records } = await json(`${line} --apply`);
  expect([code, ...records.map(({ action, status }) => `${action} ${status}`)]).toEqual([
    0,
    'create_workspace done',
    'start_subscription done',
  ]);
  expect(mock.workspace(records[0].workspaceId).companyName).toBe('Café Acme');
  expect([(await cli(`${line} --check`)).code, (await cli(`${line} --apply`)).code, writes().length]).toEqual(
    [0, 0, 2],
  );
});

test('it says how it read a CSV of customers, and names the columns that it did not use', async () => {
  const { cli, file } = await tenant();
  const csv = 'Domain,Max users,Notes\ncustomer-1.example,50,Renews in May\n,,Ask about the rest\n';
  const { code, stderr } = await cli(`baseline ${file('customers.csv', csv)}`);
  expect(code).toBe(0);
  expect(stderr).toMatch(/customers\.csv.* 1 line.*maxProtectedUsers.*"Max users".*"Notes".* 1 /);
});

test('drift that only the console can fix gives 3, and a failure outranks it', async () => {
  const { json, file, mock } = await tenant();
  const line = `baseline ${file('baseline.json', '{"baseline":{"admins":[]}}')} --check`;
  expect(await json(line)).toMatchObject({
    code: 3,
    records: [{ workspaceId: 'customer-3', status: 'drift' }],
  });
  mock.inject({ workspace: 'customer-1', status: 403, times: 99 });
  expect(await json(line)).toMatchObject({ code: 1, stderr: expect.stringMatching(/^Harbor Dental .*403/) });
});

test('a change that fails is reported with its customer', async () => {
  const { cli, file, mock } = await tenant();
  mock.inject({ operation: 'portalUsers.add', workspace: 'customer-2', status: 403 });
  const result = await cli(
    `baseline ${file('b.json', '{"baseline":{"admins":["ops@msp.example"]}}')} --apply`,
  );
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Alpine Logistics .*invite_admin: failed.*\n2 done, 1 failed/),
  });
});

test("a webhook's secret comes from a variable, is in no output, and is needed again to apply", async () => {
  const { cli, file, folder, env, mock } = await tenant();
  const [baseline, plan] = [file('baseline.json', withHook(variable('HOOK'))), join(folder, 'plan.json')];
  const host = { env: { ...env, HOOK: 'hunter2' } };
  expect(await cli(`baseline ${baseline}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('variable HOOK'),
  });
  const planned = await cli(`baseline ${baseline} --save ${plan} --format json`, host);
  const saved = readFileSync(plan, 'utf8');
  file('plan.json', utf16(saved));
  expect(await cli(`apply ${plan}`, host)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--baseline is required'),
  });
  const applied = await cli(`apply ${plan} --baseline ${baseline}`, host);
  expect([applied.code, mock.workspace('customer-1').webhooks[0].secret]).toEqual([0, 'hunter2']);
  expect(JSON.stringify([planned, saved, applied])).not.toContain('hunter2');
});

test("a baseline cannot name the tenant's own secret", async () => {
  const { cli, file, writes } = await tenant();
  const path = file('baseline.json', withHook(variable('SECURITY_API_CLIENT_SECRET')));
  expect([(await cli(`baseline ${path} --apply`)).code, writes()]).toEqual([2, []]);
});

test('a plan for another tenant is refused', async () => {
  const { cli, folder, writes } = await tenant();
  await cli(`baseline examples/customers.csv --mock --save ${folder}/plan.json`);
  expect([(await cli(`apply ${folder}/plan.json`)).code, writes()]).toEqual([2, []]);
});

test('a baseline in JSON and a CSV of customers are piloted, saved, previewed and applied', async () => {
  const { cli, json, file, folder, mock, writes } = await tenant();
  const [{ webhooks }] = JSON.parse(withHook('hunter2'));
  const state = file('baseline.json', JSON.stringify({ baseline: { webhooks }, self: { webhooks } }));
  const csv = file(
    'c.csv',
    'Domain,Company,Admin email\nacme.example,Acme,it@acme.example\ncustomer-1.example,,\n',
  );
  const plan = join(folder, 'plan.json');
  const brief = ({ code, records }) => [code, ...records.map(({ domain, status }) => `${domain} ${status}`)];
  await cli(`baseline ${state} ${csv} --save ${plan}`);

  const pilot = await json(`baseline ${csv} ${state} --customer customer-1 --apply`);
  expect(brief(pilot)).toEqual([0, 'customer-1.example done']);
  const apply = `apply ${plan} --baseline ${state} --baseline ${csv}`;
  const preview = await json(`${apply} --dry-run`);
  expect(brief(preview)).toEqual([
    0,
    'msp.example planned',
    'acme.example planned',
    'acme.example planned',
    'customer-1.example already_done',
  ]);
  expect([writes().length, preview.stderr]).toEqual([1, expect.stringContaining('--dry-run')]);

  const { code, stdout } = await cli(apply);
  expect([code, mock.workspace('msp').webhooks.length]).toEqual([0, 1]);
  expect(stdout).toMatch(/^Acme +acme.example +done +\+ create child Acme /m);
  expect(stdout).not.toContain('{');
});

test.each([
  [(path) => `${path} ${path}`, /baseline/],
  [(path) => `${path} --customer Harbor`, /Harbor Dental/],
])('a call that is doubtful changes nothing: %#', async (rest, message) => {
  const { cli, file, writes } = await tenant();
  const result = await cli(`baseline ${rest(file('b.json', '{"baseline":{"bundles":["sase"]}}'))} --apply`);
  expect([result.code, result.stderr, writes()]).toEqual([2, expect.stringMatching(message), []]);
});

test('your own admins are invited only with --invite-inherited-admins', async () => {
  const { cli, file, writes } = await tenant();
  const line = `baseline ${file('b.json', '{"baseline":{"admins":["admin@msp.example"]}}')} --apply`;
  expect([await cli(line), writes()]).toMatchObject([
    { code: 0, stderr: expect.stringContaining('--invite-inherited-admins') },
    [],
  ]);
  expect([(await cli(`${line} --invite-inherited-admins`)).code, writes().length]).toEqual([0, 3]);
});

test('what stays unknown is no success', async () => {
  const { cli, file, mock } = await tenant();
  mock.inject({ operation: 'usage.list', rewrite: () => ({ items: [], totalElements: 0 }), times: Infinity });
  const line = `baseline ${file('b.json', '{"baseline":{"subscribed":true}}')}`;
  const codes = [];
  for (const flag of ['', ' --check', ' --apply']) codes.push((await cli(line + flag)).code);
  expect(codes).toEqual([0, 3, 1]);
});

test.each([
  ['n', '', 1, 0],
  ['y', '', 0, 3],
  ['n', ' --yes', 0, 3],
])('a terminal is asked before admin rights are granted: %s%s', async (answer, flag, code, sent) => {
  const { cli, env, file, writes } = await tenant();
  const line = `baseline ${file('b.json', '{"baseline":{"admins":["ops@msp.example"]}}')} --apply${flag}`;
  const result = await cli(line, { ...terminal(`${answer}\n`), env: { ...env, TERM: 'dumb' } });
  expect([result.code, writes().length, /admin.*\b3\b.*\n.*\[y\/N\]/.test(result.stderr)]).toEqual([
    code,
    sent,
    !flag,
  ]);
});

test('an adminEmail that never became an admin gives exit 1, and a first admin who was removed does not', async () => {
  const { cli, file, mock, writes } = await tenant();
  const apply = (email) =>
    cli(`baseline ${file('customers.csv', `Domain,Admin email\ncustomer-1.example,${email}\n`)} --apply`);
  expect(await apply('new@a.example')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('new@a.example'),
  });
  mock.inject({
    operation: 'workspaces.get',
    workspace: 'customer-1',
    rewrite: (body) => ({ ...body, mainAdminEmail: 'Gone@a.example' }),
  });
  expect(await apply('gone@a.example')).toMatchObject({ code: 0, stdout: expect.stringContaining('drift') });
  expect(writes()).toEqual([]);
});

test('a baseline with an empty list of customers is refused, since it would check nobody', async () => {
  const { cli, file } = await tenant();
  const state = JSON.stringify({ baseline: { notificationsLevel: 'none' }, customers: [] });
  expect(await cli(`baseline ${file('baseline.json', state)} --check`)).toMatchObject({
    code: 2,
    stdout: '',
  });
});

test('apply says that the notes of a saved plan need a new plan', async () => {
  const { cli, file } = await tenant();
  const plan = file('plan.json', '');
  await cli(`baseline ${file('customers.csv', 'Domain\nnew.example\n')} --save ${plan}`);
  expect(await cli(`apply ${plan}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('run baseline'),
  });
});

test('a downgrade is refused until --other-bundles says what to do, and a terminal asks before it removes', async () => {
  const { cli, json, env, file, mock } = await tenant();
  for (const id of ['customer-1', 'customer-2']) mock.workspace(id).bundles = ['coroComplete'];
  const line = `baseline ${file('c.csv', 'Domain,Bundles\ncustomer-1.example,coroEssentials\ncustomer-2.example,sase\n')} --skip-customer customer-2`;
  const bundles = () => ['customer-1', 'customer-2'].map((id) => mock.workspace(id).bundles.join());
  expect(await json(`${line} --apply`)).toMatchObject({
    code: 1,
    records: [
      { action: 'add_bundles', status: 'refused', note: expect.stringContaining('--other-bundles remove') },
    ],
  });
  expect(await cli(`${line} --check`)).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('--other-bundles keep'),
  });

  const answering = (answer) =>
    cli(`${line} --other-bundles remove --apply`, { ...terminal(answer), env: { ...env, TERM: 'dumb' } });
  expect([await answering('n\n'), bundles()]).toMatchObject([
    { code: 1, stderr: expect.stringMatching(/discards.*Customers: 1/) },
    ['coroComplete', 'coroComplete'],
  ]);
  expect([(await answering('y\n')).code, bundles()]).toEqual([0, ['coroEssentials', 'coroComplete']]);
});

test("a saved plan's question counts only what is still due", async () => {
  const { cli, env, file } = await tenant();
  const [state, plan] = [
    file('b.json', '{"baseline":{"admins":["ops@msp.example"]}}'),
    file('plan.json', ''),
  ];
  await cli(`baseline ${state} --save ${plan}`);
  await cli(`baseline ${state} --customer customer-1 --apply`);
  const apply = () => cli(`apply ${plan}`, { ...terminal('y\n'), env: { ...env, TERM: 'dumb' } });
  expect((await apply()).stderr).toContain('Admin invitations: 2.');
  expect((await apply()).stderr).not.toContain('[y/N]');
});
