import { enabledModules } from './bundles.js';
import {
  DAY_MS,
  type MockSnapshot,
  type MockWorkspace,
  protectedDevices,
  protectedUserCount,
  subscriptionTypeAt,
} from './state.js';

export const startOfDay = (time: number): number => time - (time % DAY_MS);

export function snapshotOf(workspace: MockWorkspace, time: number): MockSnapshot {
  const devices = protectedDevices(workspace);
  const count = (osType: string): number => devices.filter((device) => device.osType === osType).length;
  const protectedUsers = protectedUserCount(workspace);
  return {
    time,
    subscriptionType: subscriptionTypeAt(workspace, time),
    protectedUsers,
    protectableUsers: workspace.users.length - protectedUsers,
    devices: {
      windowsCount: count('WINDOWS'),
      macOsCount: count('MACOS'),
      androidCount: count('ANDROID'),
      iosCount: count('IOS'),
    },
    bundles: [...workspace.bundles],
    modules: enabledModules(workspace.modules),
    addons: [...(workspace.addons ?? [])],
  };
}

/**
 * Keeps one snapshot a day, at midnight UTC or at the day's last write. Counting is put off until someone
 * looks or the day ends, so that a write does not cost a pass over every user.
 */
export class UsageHistory {
  readonly #startedAt: number;
  readonly #uncountedWrites = new WeakMap<MockWorkspace, number>();
  /** Days up to here are the past: they hold what was counted or seeded, and never today's figures. */
  readonly #countedUntil = new WeakMap<MockWorkspace, number>();
  /** The list that a first page built, by reader and range, so that a later page costs only its records. */
  readonly listings = new Map<string, [MockWorkspace, MockSnapshot][]>();

  constructor(startedAt: number) {
    this.#startedAt = startedAt;
  }

  added(workspace: MockWorkspace, now: number): void {
    this.#countedUntil.set(workspace, now);
  }

  /** Call before the state changes. */
  beforeWrite(workspace: MockWorkspace, now: number): void {
    const writtenAt = this.#uncountedWrites.get(workspace);
    if (writtenAt === undefined || writtenAt < startOfDay(now)) this.snapshots(workspace, now);
  }

  written(workspace: MockWorkspace, now: number): void {
    this.#uncountedWrites.set(workspace, now);
    this.listings.clear();
  }

  /** Puts a snapshot in place of what its UTC day held. */
  set(workspace: MockWorkspace, snapshot: MockSnapshot, now: number): void {
    const usage = this.snapshots(workspace, now);
    const otherDays = usage.filter(({ time }) => startOfDay(time) !== startOfDay(snapshot.time));
    workspace.usage = [...otherDays, snapshot].sort((a, b) => a.time - b.time);
    this.listings.clear();
  }

  snapshots(workspace: MockWorkspace, now: number): MockSnapshot[] {
    const { usage } = workspace;
    const writtenAt = this.#uncountedWrites.get(workspace);
    if (writtenAt !== undefined) {
      while ((usage.at(-1)?.time ?? -1) >= startOfDay(writtenAt)) usage.pop();
      usage.push(snapshotOf(workspace, writtenAt));
      this.#uncountedWrites.delete(workspace);
    }
    const end = Math.min(now, workspace.archivedAt ?? now);
    const countedUntil = writtenAt ?? this.#countedUntil.get(workspace) ?? this.#startedAt;
    const latest = Math.max(usage.at(-1)?.time ?? end, countedUntil);
    for (let day = startOfDay(latest) + DAY_MS; day <= end; day += DAY_MS) {
      usage.push(snapshotOf(workspace, day));
    }
    this.#countedUntil.set(workspace, Math.max(countedUntil, end));
    return usage;
  }
}
