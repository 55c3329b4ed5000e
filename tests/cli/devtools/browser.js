// Lends a page of headless Chromium to ../browser.py. Each line of input is a call of one of
// Playwright's methods, such as {"path": ["mouse", "move"], "args": [5, 7]}, and is answered by a
// line with its result or error, and with whatever the browser has complained of since the last.
import readline from 'node:readline';
import {chromium} from 'playwright-core';

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: ['--disable-gpu', '--disable-quic'],
  ignoreDefaultArgs: ['--hide-scrollbars'],
});
const complaints = [];
let page;

const extras = {
  async renew(options) {
    await page?.close();
    page = await browser.newPage(options);
    page.on('pageerror', error => complaints.push(`exception: ${error.stack}`));
    page.on('dialog', dialog => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on('console', message => ['error', 'warning'].includes(message.type()) &&
      complaints.push(`console: ${message.text()}`));
    page.on('request', request => request.isNavigationRequest() ||
      !page.url().startsWith('file:') || complaints.push(`request: ${request.url()}`));
  },
  async goto(url) {
    await page.goto(url);
  },
  async screenshot(options) {
    await page.screenshot(options);
  },
  async waitForFunction(expression) {
    await page.waitForFunction(expression);
  },
  async recordTrace(url, traceConfig) {
    const session = await browser.newBrowserCDPSession();
    const finished = new Promise(resolve => session.once('Tracing.tracingComplete', resolve));
    await session.send('Tracing.start',
      {traceConfig, transferMode: 'ReturnAsStream', streamFormat: 'proto'});
    await page.goto(url);
    await session.send('Tracing.end');
    const {stream: handle} = await finished;
    const pieces = [];
    for (let piece; !piece?.eof; pieces.push(Buffer.from(piece.data, 'base64')))
      piece = await session.send('IO.read', {handle});
    return Buffer.concat(pieces).toString('base64');
  },
};

for await (const line of readline.createInterface({input: process.stdin})) {
  const {path, args} = JSON.parse(line);
  const method = path.pop();
  const holder = path.reduce((outer, key) => outer[key], method in extras ? extras : page);
  const answer = await holder[method](...args).then(
    result => ({result}), error => ({error: error.message}));
  console.log(JSON.stringify({...answer, complaints: complaints.splice(0)}));
}
await browser.close();
