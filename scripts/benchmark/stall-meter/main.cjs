// Shares the extension host with Savewright, and notes how late a timer there fires.
const { appendFileSync } = require("node:fs");

const INTERVAL = 5;

exports.activate = () => {
  let last = performance.now();
  setInterval(() => {
    const late = performance.now() - last - INTERVAL;
    if (late > INTERVAL) appendFileSync(process.env.STALLS_FILE, ` ${late}`);
    last = performance.now();
  }, INTERVAL);
};
