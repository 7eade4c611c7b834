/** The environment variable behind each of the client's options. */
export const VARIABLES = {
  region: 'SECURITY_API_REGION',
  baseUrl: 'SECURITY_API_BASE_URL',
  clientId: 'SECURITY_API_CLIENT_ID',
  clientSecret: 'SECURITY_API_CLIENT_SECRET',
  audience: 'SECURITY_API_AUDIENCE',
  workspace: 'SECURITY_API_WORKSPACE',
};
