/** Skips the test on Windows, and says why. Call it first, with the test's context: `posixOnly(context, 'SIGKILL')`. */
export const posixOnly = ({ skip }, needs) =>
  skip(process.platform === 'win32', `It needs ${needs}, which Windows lacks.`);
