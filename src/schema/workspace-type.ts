interface Typed {
  type?: string | null | undefined;
  children?: readonly unknown[] | null | undefined;
}

/** Whether its type rules out a channel. Any other type, or none, may be one. */
export const hasCustomerType = ({ type }: Typed): boolean => /^(child|regular)$/i.test(type ?? '');

/** The type decides, since a customer's `children` can hold a placeholder. They count only if the type is not known. */
export const isChannel = (workspace: Typed): boolean =>
  !hasCustomerType(workspace) &&
  (workspace.type?.toLowerCase() === 'channel' || Boolean(workspace.children?.length));
