import { describe, expect, test } from 'vitest';
import { parseRoster } from 'workspace-security-sdk/msp';

const nameIn = (bytes, options) => parseRoster(bytes, options).users[0].name;
const roster = (name, end = '\r\n') => `Email,Name\r\njose@acme.example,${name}${end}`;
const utf16 = (text) => Buffer.from(text, 'utf16le');

describe.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a byte order mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['Windows-1252', (text) => Buffer.from(text.replace('Š', '\x8a').replace('’', '\x92'), 'latin1')],
  ['UTF-16 as Windows saves it', (text) => utf16(`\uFEFF${text}`)],
])('in %s', (_, encode) => {
  test.each(['José', 'Weiß & Söhne', 'Šimon O’Brien'])(
    '%s is read, with or without a last line end',
    (name) => {
      expect([nameIn(encode(roster(name))), nameIn(encode(roster(name, '')))]).toEqual([name, name]);
    },
  );
});

test.each([
  ['utf-16be', utf16(`\uFEFF${roster('José')}`).swap16()],
  ['utf-16le', utf16(roster('José'))],
])('a rare form of %s is refused until its encoding is named', (encoding, bytes) => {
  expect(() => nameIn(bytes)).toThrow(/encoding option/);
  expect(nameIn(bytes, { encoding })).toBe('José');
});

test.each(['utf-8', 'klingon'])('the wrong encoding %s is refused, and garbles no name', (encoding) => {
  expect(() => nameIn(Buffer.from(roster('José'), 'latin1'), { encoding })).toThrow(/encoding must be/);
});

test('a list that starts as a bitmap does is read', () => {
  expect(nameIn(Buffer.from('BMiller <b@acme.example>\nJosé <jose@acme.example>\n'))).toBe('BMiller');
});
