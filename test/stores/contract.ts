import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { keysOf } from '../../src/state/store.js';

const HOUR = 3_600_000;

/** What every store does. `open` gives one whose keys no other test uses. */
export function storeContract(open) {
  test('a value comes back as it went in, until it is replaced or deleted', async () => {
    const store = await open();
    expect(await store.get('key')).toBeUndefined();
    await store.delete('key');
    for (const value of [{ a: [1, { b: 'é\n\0😀' }] }, null, 0, false, '', '"text"', 'x'.repeat(1e6), []]) {
      expect(await store.set('key', value)).toBeUndefined();
      expect(await store.get('key')).toEqual(value);
      expect(await store.setIfAbsent('key', 'other')).toBe(false);
    }
    expect(await store.delete('key')).toBeUndefined();
    expect(await store.get('key')).toBeUndefined();
    expect(await store.setIfAbsent('key', 'other')).toBe(true);
    expect(await store.get('key')).toBe('other');
  });

  test('keys stay apart whatever their case, length or letters', async () => {
    const store = await open();
    const long = 'k'.repeat(5000);
    const keys = ['a', 'A', 'a.', 'a ', '..', '../a', '/', 'C:\\a', 'CON', 'nul.txt', '*?<>|"', '\0', '\n'];
    keys.push('\u00e9', 'e\u0301', '__proto__', 'drafts', `${long}1`, `${long}2`);
    await Promise.all(keys.map((key, n) => store.set(key, n)));
    expect(await Promise.all(keys.map((key) => store.get(key)))).toEqual(keys.map((_, n) => n));
  });

  test('an entry expires, and each write sets its lifetime afresh', async () => {
    const store = await open();
    await store.set('kept', 1, 50);
    await store.set('kept', 2);
    await store.set('long', 3, HOUR + 0.5);
    expect(await store.setIfAbsent('long', 4, 1)).toBe(false);
    await store.set('short', 5);
    await store.set('short', 6, 50);
    await store.setIfAbsent('claimed', 7, 50);
    await vi.waitFor(async () => expect(await store.get('claimed')).toBeUndefined(), 30_000);
    expect(await Promise.all(['kept', 'long', 'short'].map((key) => store.get(key)))).toEqual([
      2,
      3,
      undefined,
    ]);
  });

  test('of 50 calls that race for an expired key, one wins, and its value is kept', async () => {
    const store = await open();
    await store.set('key', 'old', 1);
    await sleep(5);
    const won = await Promise.all(Array.from({ length: 50 }, (_, n) => store.setIfAbsent('key', n)));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await store.get('key')).toBe(won.indexOf(true));
  });

  test('the keys with a prefix are listed, whatever signs it holds', async () => {
    const store = await open();
    const list = async (prefix) => {
      const keys = [];
      for await (const key of keysOf(store, prefix)) keys.push(key);
      return keys.sort();
    };
    expect(await list('')).toEqual([]);
    for (const key of ['a:["x*\\",1]', 'a:["x*\\",2]', 'a:["xy\\",1]', 'a:x', 'b']) await store.set(key, 1);
    expect(await list('a:["x*\\')).toEqual(['a:["x*\\",1]', 'a:["x*\\",2]']);
  });

  test('bad input is refused by name, and the entry stays', async () => {
    const store = await open();
    await store.set('key', 'kept');
    const cycle = {};
    cycle.self = cycle;
    for (const method of ['set', 'setIfAbsent']) {
      for (const value of [undefined, 1n, cycle, () => {}]) {
        await expect(store[method]('key', value)).rejects.toThrow(/Store: the value must be JSON/);
      }
      for (const ttlMs of [0, -1, Number.NaN, Number.POSITIVE_INFINITY, '5']) {
        await expect(store[method]('key', 1, ttlMs)).rejects.toThrow(/Store: ttlMs must be/);
      }
    }
    await expect(store.get(undefined)).rejects.toThrow(/Store: the key is required/);
    expect(await store.get('key')).toBe('kept');
  });
}
