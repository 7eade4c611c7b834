import { expect, test, vi } from 'vitest';
import { parseCustomers } from 'workspace-security-sdk/msp';
import { HOOK } from '../../support/setup.js';

const CSV = `Our customers

Domain;Company Name;Admin Email;Max Protected Users;Allowance;Bundles;Admins;Subscribed;Notifications
café.example;Café, Inc;it@café.example;1 200;7 %;"Coro Essentials; soldLater";"a@msp.example
b@msp.example";WAHR;Local admins
;;;;;;;;
old.example;;;0;0,25;;;no;
`.replaceAll('\n', '\r\n');

const STATE = {
  customers: [
    {
      domain: 'café.example',
      companyName: 'Café, Inc',
      adminEmail: 'it@café.example',
      maxProtectedUsers: 1200,
      overCapacityAllowance: 0.07,
      bundles: ['coroEssentials', 'soldLater'],
      admins: ['a@msp.example', 'b@msp.example'],
      subscribed: true,
      notificationsLevel: 'localAdmins',
    },
    { domain: 'old.example', maxProtectedUsers: 0, overCapacityAllowance: 0.25, subscribed: false },
  ],
};

test.each([
  ['CSV in Windows-1252', Buffer.from(CSV, 'latin1')],
  ['CSV in UTF-8 with a mark', Buffer.from(`\uFEFF${CSV}`)],
  ['JSON in UTF-16', Buffer.from(`\uFEFF${JSON.stringify(STATE)}`, 'utf16le')],
  ['a JSON list of customers', JSON.stringify(STATE.customers)],
])('reads %s, where an empty cell states nothing', (_, file) => {
  expect(parseCustomers(file)).toStrictEqual(STATE);
});

test.each([
  ['domain,Max usres\na.example,5', /"Max usres", which looks like maxProtectedUsers/],
  ['domain,Bundels\na.example,sase', /"Bundels", which looks like bundles/],
  ['domain,Company,Company name\na.example,A,B', /"Company", which looks like companyName/],
  ['domain,,company\na.example,,A\nb.example,50,B', 'line 3 has a value in column 2, which has no title'],
  ['company\nAcme', 'needs a column titled "domain"'],
  ['domain\n', 'has no customers'],
  ['domain,company\n,Acme', 'line 2, column "domain" is required'],
  ['domain\na.example\n\nA.example', 'line 4, column "domain" is "A.example", but line 2 has it too'],
  ['domain;Max users\na.example;1.000', 'line 2, column "Max users" is "1.000", but must be a whole number'],
  ['domain;Max users\na.example;1,200', 'is "1,200", but must be a whole number'],
  ['domain,allowance\na.example,10', 'is "10", but must be a percentage with its sign'],
  ['domain,allowance\na.example,1', 'is "1", but must be a percentage with its sign'],
  ['domain,subscribed\na.example,maybe', 'must be yes or no'],
  ['domain,company\na.example,#N/A', "not a spreadsheet's error"],
  [
    'domain,admins\na.example,a@x.example;bob',
    'column "admins" is "a@x.example;bob", but must be an email address',
  ],
  [
    '{"customers": [{"domain": "a.example", "subscribed": "yes"}]}',
    'customers.0.subscribed must be of type boolean',
  ],
  ['baseline.json', "is a file's name"],
])('refuses %j, and names the place', (file, message) => {
  expect(() => parseCustomers(file)).toThrow(message);
});

test('an error in JSON does not quote the secret beside it', () => {
  const file = JSON.stringify({ baseline: { webhooks: [HOOK] } }).replace(`"${HOOK.secret}"`, 'hush');
  expect(() => parseCustomers(file)).toThrow(/^(?!.*hush).*is not valid JSON/);
});

test('unknown columns state nothing, and the reading names them', () => {
  const onRead = vi.fn();
  const file =
    'Notes,Domain,Phone,Website,Company size\n"renew, then call",a.example,555,b.example,9\nmore to come,,';
  expect(parseCustomers(file, { onRead })).toStrictEqual({ customers: [{ domain: 'a.example' }] });
  expect(onRead.mock.calls).toMatchObject([
    [{ columns: { domain: ['Domain'], nothing: ['Notes', 'Phone', 'Website', 'Company size'] }, used: 1 }],
  ]);
});

test.each(['Customer domain', 'Website', 'Domäne', 'Nom de domaine', 'Site web'])(
  '%s holds the domain, which may be a URL',
  (title) => {
    expect(parseCustomers(`${title}\nhttps://www.café.example:8443/menu?a=b\nb.example/`)).toStrictEqual({
      customers: [{ domain: 'café.example' }, { domain: 'b.example' }],
    });
  },
);

test("a webhook's variables are filled in, and one that is missing is never sent as it stands", () => {
  const file = JSON.stringify({ self: { webhooks: [{ ...HOOK, secret: `\${${'PSA_SECRET'}}` }] } });
  expect(parseCustomers(file, { env: { PSA_SECRET: 'hush' } }).self.webhooks).toMatchObject([
    { secret: 'hush' },
  ]);
  expect(() => parseCustomers(file)).toThrow('needs the variable PSA_SECRET');
});

test.each([
  ['', 1],
  [' \r\n', 1],
  ['[', 1],
  ['{\n"baseline": {},\n}', 3],
  ['{\n"customers": [\n{"domain": "a.example"},\n]\n}', 4],
  ['{\n"customers": [\n{"domain": "a.example"}\n\n', 3],
  ['{\n"baseline": {\n"subscribed": True\n}\n}', 3],
  ["[\n'a.example'\n]", 2],
  ['[\n// ours\n]', 2],
  ['"customers": []\n}', 1],
])('the JSON %j gets advice on JSON, at line %i', (file, line) => {
  expect(() => parseCustomers(file)).toThrow(new RegExp(`(?=.*JSON).*line ${line}\\b`, 'i'));
});
