/* An HTTPS server on BoringSSL, with a thread and a blocking socket for each connection.
 *
 * Usage: boringssl PORT CERTIFICATE KEY */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    HEAD_BYTES = 4096,
    BACKLOG = 511
};

static const char *after(const char *text, const char *mark, const char *otherwise)
{
    const char *found = strstr(text, mark);

    return found ? found + strlen(mark) : otherwise;
}

static bool read_head(SSL *ssl, char head[HEAD_BYTES])
{
    int length = 0;

    do {
        int got = SSL_read(ssl, head + length, HEAD_BYTES - 1 - length);

        if (got <= 0)
            return false;
        length += got;
        head[length] = '\0';
    } while (!strstr(head, "\r\n\r\n"));
    return true;
}

static bool answer(SSL *ssl, const char *head)
{
    const char *path = after(head, " ", "-");
    const char *traceparent = after(head, "traceparent: ", "-");
    long status = strtol(after(head, "status=", "200"), NULL, 10);
    long sleep_ms = strtol(after(head, "sleep_ms=", "0"), NULL, 10);
    char reply[128];
    int length =
        snprintf(reply, sizeof(reply), "HTTP/1.1 %ld Lab\r\nContent-Length: 2\r\n\r\nok", status);

    usleep((useconds_t)sleep_ms * 1000);
    if (SSL_write(ssl, reply, length) != length)
        return false;
    dprintf(STDOUT_FILENO, "%.*s %.*s %ld\n", (int)strcspn(traceparent, "\r"), traceparent,
            (int)strcspn(path, "? "), path, status);
    return true;
}

static void *serve(void *ssl)
{
    char head[HEAD_BYTES];
    int descriptor = SSL_get_fd(ssl);

    /* Every other connection leaves its handshake to the first read. */
    SSL_set_accept_state(ssl);
    bool open = descriptor % 2 || SSL_accept(ssl) == 1;

    while (open)
        open = read_head(ssl, head) && answer(ssl, head);
    SSL_free(ssl);
    close(descriptor);
    return NULL;
}

static int listen_on(uint16_t port)
{
    const struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    const int on = 1;
    int listener = socket(AF_INET, SOCK_STREAM, 0);

    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) ||
        setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) ||
        bind(listener, (const struct sockaddr *)&address, sizeof(address)) ||
        listen(listener, BACKLOG))
        return -1;
    return listener;
}

int main(int argc, char **argv)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());

    if (argc != 4 || !SSL_CTX_use_certificate_chain_file(context, argv[2]) ||
        !SSL_CTX_use_PrivateKey_file(context, argv[3], SSL_FILETYPE_PEM)) {
        fputs("usage: boringssl PORT CERTIFICATE KEY\n", stderr);
        return 2;
    }
    signal(SIGPIPE, SIG_IGN);

    int listener = listen_on((uint16_t)strtol(argv[1], NULL, 10));
    int descriptor;

    while (listener >= 0 && (descriptor = accept(listener, NULL, NULL)) >= 0) {
        SSL *ssl = SSL_new(context);
        pthread_t thread;

        if (!ssl || !SSL_set_fd(ssl, descriptor) || pthread_create(&thread, NULL, serve, ssl))
            break;
        pthread_detach(thread);
    }
    perror("boringssl");
    return 1;
}
