package dev.throughline.okhttp.headers;

import okhttp3.Call;

/** Makes the values of one header. Any thread may use it. */
interface HeaderSource {
    String name();

    /** Returns the value for the call's next attempt: its first request, a retry or a redirect. */
    String nextValue(Call call);
}
