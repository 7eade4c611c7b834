// Stands for jschardet in the CommonJS build, and loads it at its first use. Jest's jsdom resolves it to an ES module.
module.exports = {
  get chardet() {
    return require('jschardet').chardet;
  },
};
