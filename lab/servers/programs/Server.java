import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/** The JDK's own server, with TLS if javax.net.ssl.keyStore is set. Usage: Server PORT */
final class Server {
  private static final int BACKLOG = 511;

  public static void main(String[] arguments) throws Exception {
    HttpServer server;
    if (System.getProperty("javax.net.ssl.keyStore") == null) {
      server = HttpServer.create();
    } else {
      HttpsServer secure = HttpsServer.create();
      secure.setHttpsConfigurator(new HttpsConfigurator(SSLContext.getDefault()));
      server = secure;
    }
    server.createContext("/", Server::answer);
    server.setExecutor(Executors.newCachedThreadPool());
    server.bind(new InetSocketAddress(Integer.parseInt(arguments[0])), BACKLOG);
    server.start();
  }

  private static void answer(HttpExchange exchange) throws IOException {
    int status = number(exchange, "status", 200);
    try (exchange) {
      Thread.sleep(number(exchange, "sleep_ms", 0));
      exchange.sendResponseHeaders(status, 2);
      exchange.getResponseBody().write(new byte[] {'o', 'k'});
    } catch (InterruptedException interruption) {
      throw new IOException(interruption);
    }
    String traceparent = exchange.getRequestHeaders().getFirst("traceparent");
    System.out.println(traceparent + " " + exchange.getRequestURI().getPath() + " " + status);
  }

  private static int number(HttpExchange exchange, String name, int otherwise) {
    Matcher found = Pattern.compile(name + "=(\\d+)").matcher(exchange.getRequestURI().toString());
    return found.find() ? Integer.parseInt(found.group(1)) : otherwise;
  }
}
