// Stored data, in the descriptions of webhooks: `Billing [also: protectedDevicesAdded, protectedDevicesDeleted]`.

/** The triggers that a read of a webhook leaves out, in the order in which a note lists them. */
export const UNLISTED_TRIGGERS: readonly string[] = [
  'protectedDevicesAdded',
  'protectedDevicesCountUpdated',
  'protectedDevicesDeleted',
];

const NOTE = / ?\[also: ([\w, ]+)\]$/;

export const withoutVersion = (trigger: string): string => trigger.replace(/\.v1$/, '');

/** Parts a description into the user's own text and the triggers that its note names, without `.v1`. */
export function readTriggerNote(description: string | null | undefined): {
  text: string;
  triggers: string[];
} {
  const whole = description ?? '';
  const note = NOTE.exec(whole);
  const triggers = note?.[1]?.split(', ') ?? [];
  // Anything else in such brackets is the user's own text.
  if (!note || !triggers.every((name) => UNLISTED_TRIGGERS.includes(name)))
    return { text: whole, triggers: [] };
  return { text: whole.slice(0, note.index), triggers };
}

/** The description with a note of those `triggers` that reads leave out, in place of any note that it has. */
export function writeTriggerNote(
  description: string | null | undefined,
  triggers: readonly string[],
): string {
  const { text } = readTriggerNote(description);
  const unlisted = UNLISTED_TRIGGERS.filter((name) => triggers.map(withoutVersion).includes(name));
  return unlisted.length > 0 ? `${text} [also: ${unlisted.join(', ')}]`.trim() : text;
}
