import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { expect, test } from 'vitest';
import { spansFor } from '../../examples/opentelemetry.js';
import { failure, onMock } from '../support/setup.js';

test('each call becomes one finished span, however it ends', async () => {
  const exporter = new InMemorySpanExporter();
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const { mock, client } = onMock({}, { onEvent: spansFor(provider.getTracer('test')), retryDelayMs: 1 });
  mock.inject({ operation: 'workspaces.get', status: 503 });
  mock.inject({ operation: 'subscriptions.stop', network: 'reset' });
  await client.workspaces.get();
  await failure(client.subscriptions.stop());
  await failure(client.users.delete('u1', { signal: AbortSignal.abort() }));
  await provider.forceFlush();

  const spans = exporter.getFinishedSpans();
  const failed = { code: SpanStatusCode.ERROR };
  expect(spans.map(({ name, status, attributes }) => ({ name, status, attributes }))).toMatchObject([
    { name: 'auth.token' },
    {
      name: 'workspaces.get',
      status: { code: SpanStatusCode.UNSET },
      attributes: { workspace: 'customer-1', attempts: 2 },
    },
    {
      name: 'subscriptions.stop',
      status: failed,
      attributes: { 'error.type': 'connection', outcome: 'unknown' },
    },
    { name: 'users.delete', status: failed, attributes: { 'error.type': 'aborted', outcome: 'not_applied' } },
  ]);
  expect(new Set(spans.map(({ kind }) => kind))).toEqual(new Set([SpanKind.INTERNAL]));
  expect(spans[1].events.map(({ name }) => name)).toEqual([
    'request',
    'response',
    'retry',
    'request',
    'response',
  ]);
});
