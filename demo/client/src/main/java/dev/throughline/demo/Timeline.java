package dev.throughline.demo;

import java.net.InetSocketAddress;
import java.net.Proxy;
import okhttp3.Call;
import okhttp3.EventListener;
import okhttp3.Handshake;

/** When each step of one HTTPS call happened, by {@link System#nanoTime}. */
final class Timeline extends EventListener {
    long connectStartNs;
    long tlsStartNs;
    long tlsEndNs;
    long firstByteNs;
    long lastByteNs;

    @Override
    public void connectStart(Call call, InetSocketAddress address, Proxy proxy) {
        connectStartNs = System.nanoTime();
    }

    @Override
    public void secureConnectStart(Call call) {
        tlsStartNs = System.nanoTime();
    }

    @Override
    public void secureConnectEnd(Call call, Handshake handshake) {
        tlsEndNs = System.nanoTime();
    }

    @Override
    public void responseHeadersStart(Call call) {
        firstByteNs = System.nanoTime();
    }

    @Override
    public void responseBodyEnd(Call call, long byteCount) {
        lastByteNs = System.nanoTime();
    }
}
