exports.sdk = require('workspace-security-sdk');
exports.diagnostics = require('workspace-security-sdk/diagnostics');
exports.msp = require('workspace-security-sdk/msp');
exports.webhooks = require('workspace-security-sdk/webhooks');
