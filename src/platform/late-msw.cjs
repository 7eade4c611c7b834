// Stands for msw in the CommonJS build, and loads it when `mock.handlers` is first read. The rest of the mock then
// works where msw is not installed, and under Jest, which cannot load it without a config.
module.exports = {
  get http() {
    try {
      return require('msw').http;
    } catch (cause) {
      if (cause.code === 'MODULE_NOT_FOUND')
        throw new Error('mock.handlers needs msw, which was not found. Run: npm install --save-dev msw@2', {
          cause,
        });
      if (cause.name !== 'SyntaxError' && cause.code !== 'ERR_REQUIRE_ESM') throw cause;
      throw new Error(
        'mock.handlers needs msw, which is installed but requires ES modules that cannot be loaded here. Use mock.clientOptions, or the Jest config in workspace-security-sdk/docs/testing.md.',
        { cause },
      );
    }
  },
};
