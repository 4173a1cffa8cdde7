// Loaded with --require: OpenTelemetry's HTTP instrumentation, and no other, exporting every span
// as protobuf to OTEL_EXPORTER_OTLP_TRACES_ENDPOINT.
"use strict";

const { OTLPTraceExporter } = require("@opentelemetry/exporter-trace-otlp-proto");
const { registerInstrumentations } = require("@opentelemetry/instrumentation");
const { HttpInstrumentation } = require("@opentelemetry/instrumentation-http");
const { BatchSpanProcessor, NodeTracerProvider } = require("@opentelemetry/sdk-trace-node");

// The default queue of 2,048 drops spans at this rate, and the default delay outlasts a run.
const batching = { maxQueueSize: 1_000_000, scheduledDelayMillis: 200 };

new NodeTracerProvider({
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter(), batching)],
}).register();
registerInstrumentations({ instrumentations: [new HttpInstrumentation()] });
