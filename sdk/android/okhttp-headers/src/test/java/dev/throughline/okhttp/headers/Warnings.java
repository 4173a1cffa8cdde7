package dev.throughline.okhttp.headers;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Collects what the interceptor logs during one test, and keeps it off the console. */
final class Warnings implements BeforeEachCallback, AfterEachCallback {
    final List<LogRecord> records = new ArrayList<>();

    private final Logger logger = Logger.getLogger("dev.throughline");

    @Override
    public void beforeEach(ExtensionContext context) {
        logger.setFilter(record -> {
            records.add(record);
            return false;
        });
    }

    @Override
    public void afterEach(ExtensionContext context) {
        logger.setFilter(null);
    }
}
