// An HTTP/1.1 and HTTP/2 server over TLS. Usage: node server.js PORT CERTIFICATE KEY
//
// With call=PORT in the query it first makes a TLS call of its own, in the same trace, to
// /status/202 on that local port: every fourth on a new connection, and the rest on kept ones.
"use strict";

const fs = require("node:fs");
const http2 = require("node:http2");
const https = require("node:https");
const { setTimeout: sleep } = require("node:timers/promises");

const [port, certificatePath, keyPath] = process.argv.slice(2);
const cert = fs.readFileSync(certificatePath);
const kept = new https.Agent({ keepAlive: true });
let calls = 0;

function call(query, traceparent) {
  const options = {
    host: "127.0.0.1",
    port: query.get("call"),
    path: "/status/202",
    servername: "shop.example",
    ca: cert,
    headers: { traceparent },
    agent: ++calls % 4 ? kept : false,
  };
  return new Promise((resolve) => https.get(options, (reply) => reply.resume().on("end", resolve)));
}

async function answer(request, response) {
  const { pathname, searchParams: query } = new URL(request.url, "https://shop.example");
  const { traceparent } = request.headers;
  if (query.has("call")) await call(query, traceparent);
  if (query.has("sleep_ms")) await sleep(Number(query.get("sleep_ms")));
  response.statusCode = Number(query.get("status") ?? 200);
  response.end("x".repeat(Number(query.get("bytes") ?? 2)));
  console.log(`${traceparent} ${pathname} ${response.statusCode}`);
}

http2
  .createSecureServer({ cert, key: fs.readFileSync(keyPath), allowHTTP1: true, noDelay: true }, answer)
  .listen(Number(port));
