import { expect, test } from 'vitest';
import { parseRoster } from 'workspace-security-sdk/msp';

const KIM = { email: 'kim@acme.example', name: 'Kim Low' };
const SIGN_IN = 'k042@tenant.example';

// In each export, Kim works here. The other rows give the reason that they are inactive for.
const EXPORTS = {
  'the Microsoft 365 admin centre': [
    'Display name,User principal name,Soft deletion time stamp,Block credential,Proxy addresses',
    `Kim Low,${SIGN_IN},,False,smtp:${SIGN_IN}+SMTP:kim@acme.example+SIP:${SIGN_IN}`,
    { blocked: 'B,b@acme.example,,True,' },
    { deleted: 'D,d@acme.example,2026-11-02 08:00:00Z,True,' },
    { guest: 'G,g_else.example#EXT#@tenant.example,,False,SMTP:g@else.example' },
  ],
  'the admin centre in German': [
    'Anzeigename;Benutzerprinzipalname;Anmeldeinformationen blockieren',
    'Kim Low;kim@acme.example;FALSCH',
    { blocked: 'B;b@acme.example;WAHR' },
  ],
  'the mailbox usage report': [
    'Report Refresh Date,User Principal Name,Display Name,Is Deleted,Recipient Type',
    '2026-12-01,kim@acme.example,Kim Low,False,User',
    { deleted: '2026-12-01,d@acme.example,D,True,User' },
    { shared: '2026-12-01,s@acme.example,S,False,Shared' },
  ],
  'the OneDrive usage report': [
    'Site URL,Owner Display Name,Is Deleted,Owner Principal Name',
    ',Kim Low,False,kim@acme.example',
    { deleted: ',D,True,d@acme.example' },
  ],
  Entra: [
    'userPrincipalName,displayName,mail,userType,accountEnabled,authenticationEmail,alternateEmailAddress',
    `${SIGN_IN},Kim Low,kim@acme.example,Member,True,kim@home.example,low@home.example`,
    { disabled: 'd@acme.example,D,,Member,False,d@home.example,' },
    { guest: 'g@tenant.example,G,g@else.example,Guest,True,,' },
  ],
  'Get-Mailbox': [
    '#TYPE Selected.System.Management.Automation.PSCustomObject\nName,DisplayName,UserPrincipalName,PrimarySmtpAddress,ForwardingEmail,AccountDisabled,IsInactiveMailbox,RecipientTypeDetails',
    `k042,Kim Low,${SIGN_IN},kim@acme.example,boss@acme.example,False,False,UserMailbox`,
    { shared: 's,S,s@tenant.example,s@acme.example,,True,False,RemoteSharedMailbox' },
    { room: 'r,R,r@tenant.example,r@acme.example,,True,False,RoomMailbox' },
    { equipment: 'e,E,e@tenant.example,e@acme.example,,True,False,EquipmentMailbox' },
    { system: 'x,X,x@tenant.example,x@acme.example,,True,False,DiscoveryMailbox' },
    { disabled: 'o,O,o@tenant.example,o@acme.example,,True,False,UserMailbox' },
    { deleted: 'd,D,d@tenant.example,d@acme.example,,False,True,UserMailbox' },
  ],
  'Get-Recipient': [
    'DisplayName,EmailAddresses,RecipientTypeDetails',
    `Kim Low,SIP:${SIGN_IN} SMTP:kim@acme.example smtp:${SIGN_IN},MailUser`,
    { group: 'G,SMTP:g@acme.example,MailUniversalDistributionGroup' },
    { contact: 'C,SMTP:c@else.example,MailContact' },
    { guest: 'U,SMTP:u@else.example,GuestMailUser' },
  ],
  'Get-ADUser': [
    'Enabled,GivenName,Surname,SamAccountName,UserPrincipalName,EmailAddress',
    'True,Kim,Low,klow,klow@corp.example,kim@acme.example',
    { disabled: 'False,D,,d,d@corp.example,' },
  ],
  csvde: [
    'DN,givenName,sn,userAccountControl,userPrincipalName,proxyAddresses',
    `"CN=k,DC=corp",Kim,Low,66048,klow@corp.example,smtp:${SIGN_IN};SMTP:kim@acme.example`,
    { disabled: '"CN=d,DC=corp",D,,66050,d@corp.example,' },
  ],
  'Google Workspace': [
    'First Name [Required],Last Name [Required],Email Address [Required],Status [READ ONLY],Recovery Email,New Status [UPLOAD ONLY]',
    'Kim,Low,kim@acme.example,Active,kim@home.example,Suspended',
    { suspended: 'S,,s@acme.example,Suspended,,' },
    { archived: 'A,,a@acme.example,Archived,,' },
  ],
  GAM: [
    'primaryEmail,emails.0.address,name.givenName,name.familyName,suspended,archived',
    'kim@acme.example,kim@home.example,Kim,Low,False,False',
    { suspended: 's@acme.example,,S,,True,False' },
    { archived: 'a@acme.example,,A,,False,True' },
  ],
  "Okta's profile fields": [
    'status,profile.login,profile.firstName,profile.lastName,profile.email,profile.secondEmail',
    `LOCKED_OUT,${SIGN_IN},Kim,Low,kim@acme.example,kim@home.example`,
    { disabled: 'DEPROVISIONED,d@tenant.example,D,,d@acme.example,' },
  ],
  "Okta's user accounts report": [
    'User fullname,Okta username,Primary Email,Okta user status',
    `Kim Low,${SIGN_IN},kim@acme.example,STAGED`,
    { suspended: 'S,s@tenant.example,s@acme.example,SUSPENDED' },
  ],
  "Okta's password health report": [
    'Name,Login,Status,Authentication Source',
    'Kim Low,kim@acme.example,Password Expired,Okta',
    { disabled: 'D,d@acme.example,Deactivated,Okta' },
  ],
};

test.each(Object.entries(EXPORTS))(
  'tells who is active in an export of %s',
  (_, [header, kim, ...others]) => {
    const file = [header, kim, ...others.flatMap(Object.values)].join('\r\n');
    const { users, inactive, ignored } = parseRoster(file);
    expect([users.map(({ aliases, ...user }) => user), ignored]).toStrictEqual([[KIM], []]);
    expect(inactive.map(({ reason }) => reason)).toEqual(others.flatMap(Object.keys));

    const everyone = parseRoster(file, { activeOnly: false });
    expect(everyone.inactive).toEqual(inactive);
    expect(everyone.users.map(({ email }) => email)).toEqual([KIM, ...inactive].map(({ email }) => email));
  },
);

test('an account that was deleted and made again is active', () => {
  const file = `User Principal Name,Is Deleted\n${KIM.email},True\n${KIM.email},False\nd@acme.example,True\n${KIM.email},True`;
  expect(parseRoster(file)).toStrictEqual({
    users: [{ email: KIM.email }],
    inactive: [{ line: 4, email: 'd@acme.example', reason: 'deleted' }],
    ignored: [],
  });
});

test('an account that is left out needs no address', () => {
  const file = `Name,mail,Enabled\nkrbtgt,,False\nKim Low,${KIM.email},True`;
  expect(parseRoster(file).inactive).toEqual([{ line: 2, email: '', reason: 'disabled' }]);
  expect(() => parseRoster(file, { activeOnly: false })).toThrow('line 2 has no email address');
});

test('a mistyped primary address is an error, and not a reason to take the sign-in name', () => {
  const file = `UserPrincipalName,PrimarySmtpAddress\n${SIGN_IN},kim@acme\nb@acme.example,b@acme.example`;
  expect(() => parseRoster(file)).toThrow('line 2 has "kim@acme"');
});

test('emailColumn overrides the primary address', () => {
  const file = `UserPrincipalName,PrimarySmtpAddress\n${SIGN_IN},${KIM.email}`;
  expect(parseRoster(file, { emailColumn: 'UserPrincipalName' }).users).toEqual([
    { email: SIGN_IN, aliases: [KIM.email] },
  ]);
});

test("a recovery address is nobody's own, even when it is the only one", () => {
  expect(() => parseRoster('displayName,authenticationEmail\nKim,kim@home.example')).toThrow('no column of');
});

test('a serial number or a login is not a name', () => {
  expect(parseRoster(`S/N,User,Email\n1,klow,${KIM.email}`).users).toStrictEqual([{ email: KIM.email }]);
});

test.each([
  [
    'Proxy addresses',
    `SMTP:kim@acme.example+smtp:k+it@acme.example+SIP:sip@acme.example+X500:/o=Acme`,
    ['k+it@acme.example'],
  ],
  ['proxyAddresses', 'smtp:Old@acme.example;SMTP:kim@acme.example', ['old@acme.example']],
  ['proxyAddresses', '"[""SMTP:kim@acme.example"",""smtp:old@acme.example""]"', ['old@acme.example']],
  ['proxyAddresses', '"{smtp:old@acme.example, SMTP:kim@acme.example}"', ['old@acme.example']],
  ['proxyAddresses', 'old@acme.example', ['old@acme.example']],
  ['userPrincipalName', SIGN_IN, [SIGN_IN]],
  ['Email aliases', '"a@acme.example, b@acme.example"', ['a@acme.example', 'b@acme.example']],
  ['aliases.0', 'a@acme.example', ['a@acme.example']],
  ['Previous email', 'a@acme.example', ['a@acme.example']],
  ['Manager email', 'boss@acme.example', undefined],
  ['Recovery Email', 'kim@home.example', undefined],
])('under %s, %s gives the aliases %j', (title, cell, aliases) => {
  const [kim] = parseRoster(`Email,${title}\n${KIM.email},${cell}`).users;
  expect([kim.email, kim.aliases]).toEqual([KIM.email, aliases]);
});
