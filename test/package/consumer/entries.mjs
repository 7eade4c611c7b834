export * as sdk from 'workspace-security-sdk';
export * as diagnostics from 'workspace-security-sdk/diagnostics';
export * as msp from 'workspace-security-sdk/msp';
export * as webhooks from 'workspace-security-sdk/webhooks';
