// With these types, a command's flags and arguments get their types from their declaration.
declare module 'commander' {
  export * from '@commander-js/extra-typings';
}
