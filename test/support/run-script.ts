import { execFile } from 'node:child_process';

/** Runs Node on TypeScript, and fails unless it exits by itself. Real credentials in the environment never reach it. */
export function runNode(args, env = {}) {
  const inherited = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('SECURITY_API_')),
  );
  return new Promise((resolve, reject) => {
    const options = { env: { ...inherited, ...env }, timeout: 50_000 };
    execFile(process.execPath, ['--import', 'tsx', ...args], options, (error, stdout, stderr) =>
      error?.killed ? reject(error) : resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export const envFor = ({ baseUrl, clientId, clientSecret, workspace }) => ({
  SECURITY_API_BASE_URL: baseUrl,
  SECURITY_API_CLIENT_ID: clientId,
  SECURITY_API_CLIENT_SECRET: clientSecret,
  SECURITY_API_WORKSPACE: workspace,
});
