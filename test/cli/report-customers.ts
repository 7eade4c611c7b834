import { times } from '../support/setup.js';

// Customers that try the review page. Each function arranges `customer-1` of a mock.

export const HOSTILE = `</title></style></svg>"'><script>document.title='ran'</script><img src=x>&amp;\u202Eevil`;

export function large(mock) {
  const customer = mock.workspace('customer-1');
  const [[user], [device], [ticket]] = [customer.users, customer.devices, customer.tickets];
  const types = ['emailPhishing', 'malwareOnDevice', 'suspiciousSignIn', 'sensitiveDataShared', 'edrAlert'];
  Object.assign(customer, {
    displayName: 'Northern Rivers Health Trust',
    limited: true,
    maxProtectedUsers: 1300,
    users: times(1250, (n) => ({
      ...user,
      id: `u${n}`,
      email: `staff.member${n}@rivers.example`,
      protectedUser: n % 50 > 0,
    })),
    devices: times(1400, (n) => ({
      ...device,
      enrollmentCode: `d${n}`,
      hostname: `NRH-LAPTOP-${n}`,
      osType: ['WINDOWS', 'WINDOWS', 'WINDOWS', 'MACOS', 'IOS', 'ANDROID', 'LINUX'][n % 7],
      appVersion: n % 4 > 0 ? '3.12.0' : `3.${n % 11}.1`,
    })),
    tickets: times(900, (n) => ({
      ...ticket,
      id: `t${n}`,
      ticketType: types[Math.floor(Math.log2(1 + (n % 32)))] ?? `otherKind${n % 5}`,
      creationTime: Date.now() - (n % 80) * 86_400_000,
      processedTime: n % 7 > 0 ? Date.now() : undefined,
    })),
  });
  customer.admins.push({ id: 'a', email: 'new.admin@rivers.example', inviteSentOn: 0, pending: true });
  customer.usage = customer.usage
    .toReversed()
    .map((day, ago) => ({
      ...day,
      protectedUsers: 1225 - ago * 2 - (ago > 30 ? 150 : 0),
      devices: { ...day.devices, macOsCount: 0, androidCount: 0, iosCount: 0, windowsCount: 1400 - ago * 9 },
    }))
    .filter((_, ago) => ago < 50 || ago > 55);
}

export function empty(mock) {
  Object.assign(mock.workspace('customer-1'), {
    users: [],
    devices: [],
    tickets: [],
    usage: [],
    bundles: [],
  });
}

export function hostile(mock) {
  const customer = mock.workspace('customer-1');
  Object.assign(customer, { displayName: HOSTILE, domain: 'W'.repeat(300), bundles: [HOSTILE] });
  Object.assign(customer.users[0], { email: HOSTILE, protectedUser: false });
  Object.assign(customer.users[1], { email: 'مستخدم@مثال.example', protectedUser: false });
  Object.assign(customer.devices[0], { hostname: HOSTILE, appVersion: `1${HOSTILE}` });
  Object.assign(customer.devices[1], { appVersion: `9${HOSTILE}` });
  Object.assign(customer.admins[0], { email: HOSTILE, pending: true });
  customer.tickets[0].ticketType = HOSTILE;
  customer.tickets[1].ticketType = '__proto__';
}

export function partlyUnreadable(mock) {
  for (const operation of ['devices.list', 'usage.list', 'subscriptions.get'])
    mock.inject({ operation, status: 403 });
}
