import type { MockWorkspace } from './state.js';

export class Tree {
  readonly byId = new Map<string, MockWorkspace>();

  add(workspace: MockWorkspace): MockWorkspace {
    this.byId.set(workspace.id, workspace);
    return workspace;
  }

  /** The workspace itself, then its parent, and so on up. */
  lineage(id: string | undefined): MockWorkspace[] {
    const workspace = this.byId.get(id ?? '');
    return workspace ? [workspace, ...this.lineage(workspace.parentId)] : [];
  }

  /** Archived ones included. */
  below(top: MockWorkspace, reach: 'own' | 'children' | 'descendants'): MockWorkspace[] {
    if (reach === 'own' || top.type !== 'channel') return [];
    return [...this.byId.values()].filter(({ parentId }) =>
      reach === 'children' ? parentId === top.id : this.lineage(parentId).includes(top),
    );
  }
}
