import { times } from '../support/setup.js';

// Customers that try the review page. Each function arranges `customer-1` of a mock.

export const HOSTILE = `</title></style></svg>"'><script>document.title='ran'</script><img src=x>&amp;\u202Eevil`;

const HOUR = 3_600_000;
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
export const HOSTILE_SVG = `<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1"><script>console.log('ran')</script><rect width="4" height="1"/></svg>`;

/** Nine tickets on each of the last 100 days. */
export function large(mock) {
  const today = Date.now() - (Date.now() % (24 * HOUR));
  const raisedAt = (n) => today - (n % 100) * 24 * HOUR;
  const customer = mock.workspace('customer-1');
  const [[user], [device], [ticket]] = [customer.users, customer.devices, customer.tickets];
  const types = ['emailPhishing', 'malwareOnDevice', 'suspiciousSignIn', 'sensitiveDataShared', 'edrAlert'];
  Object.assign(customer, {
    displayName: 'Northern Rivers Health Trust',
    companyName: 'Northern Rivers Health Trust',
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
      creationTime: raisedAt(n),
      processedTime: n % 7 > 0 ? raisedAt(n) + (1 + (n % 5)) * HOUR : undefined,
    })),
  });
  customer.admins.push({ id: 'a', email: 'new.admin@rivers.example', inviteSentOn: 0, pending: true });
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
  Object.assign(customer, {
    displayName: HOSTILE,
    companyName: HOSTILE,
    domain: 'W'.repeat(300),
    bundles: [HOSTILE],
  });
  Object.assign(customer.users[0], { email: HOSTILE, protectedUser: false });
  Object.assign(customer.users[1], { email: 'مستخدم@مثال.example', protectedUser: false });
  Object.assign(customer.devices[0], { hostname: HOSTILE, osType: HOSTILE, appVersion: `1${HOSTILE}` });
  Object.assign(customer.devices[1], { hostname: HOSTILE, osType: HOSTILE, appVersion: `9${HOSTILE}` });
  Object.assign(customer.admins[0], { email: HOSTILE, pending: true });
  for (const ticketType of [HOSTILE, '__proto__'])
    mock.addTicket('customer-1', { ticketType, ticketDetails: { affectedUser: HOSTILE } });
}

export function partlyUnreadable(mock) {
  for (const operation of ['devices.list', 'usage.list', 'subscriptions.get'])
    mock.inject({ operation, status: 403 });
}
