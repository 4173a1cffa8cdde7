// Usage: node server.js CERTIFICATE KEY PORT STATUS_SOCKET
// Answers each request with 13 bytes, and each connection to the status socket with their count.
"use strict";

const fs = require("node:fs");
const https = require("node:https");
const net = require("node:net");

const [certificate, key, port, statusSocket] = process.argv.slice(2);
const options = { cert: fs.readFileSync(certificate), key: fs.readFileSync(key) };
let served = 0;

const server = https.createServer(options, (request, response) => {
  served++;
  response.end("Hello, world!");
});

net.createServer((socket) => socket.end(`${served}`)).listen(statusSocket, () => {
  server.listen(Number(port), () => console.error("ready"));
});
