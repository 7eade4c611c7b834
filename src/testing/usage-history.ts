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
    bundles: workspace.bundles,
    modules: enabledModules(workspace.modules),
  };
}

/**
 * Keeps one snapshot a day, at midnight UTC or at the day's last write. Counting is put off until someone
 * looks or the day ends, so that a write does not cost a pass over every user.
 */
export class UsageHistory {
  readonly #uncountedWrites = new WeakMap<MockWorkspace, number>();

  /** Call before the state changes. */
  beforeWrite(workspace: MockWorkspace, now: number): void {
    const latest = this.#uncountedWrites.get(workspace) ?? workspace.usage.at(-1)?.time ?? now;
    if (startOfDay(latest) < startOfDay(now)) this.snapshots(workspace, now);
  }

  written(workspace: MockWorkspace, now: number): void {
    this.#uncountedWrites.set(workspace, now);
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
    for (let day = startOfDay(usage.at(-1)?.time ?? end) + DAY_MS; day <= end; day += DAY_MS) {
      usage.push(snapshotOf(workspace, day));
    }
    return usage;
  }
}
