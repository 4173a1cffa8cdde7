package dev.throughline.demo;

import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.X509TrustManager;

/**
 * A slow certificate check. It holds up the handshake between the server's flight and the client's
 * second one, while TCP goes on acknowledging.
 */
final class StallingTrustManager implements X509TrustManager {
    private final X509TrustManager delegate;
    private final long stallMs;
    private long stalledNs;

    StallingTrustManager(X509TrustManager delegate, long stallMs) {
        this.delegate = delegate;
        this.stallMs = stallMs;
    }

    /** Returns the time really slept, which is more than was asked for. */
    long stalledNs() {
        return stalledNs;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType)
            throws CertificateException {
        delegate.checkServerTrusted(chain, authType);
        if (stallMs > 0) {
            stall();
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType)
            throws CertificateException {
        delegate.checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return delegate.getAcceptedIssuers();
    }

    private void stall() {
        long startNs = System.nanoTime();
        try {
            Thread.sleep(stallMs);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        stalledNs += System.nanoTime() - startNs;
    }
}
