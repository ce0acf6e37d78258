package dev.grainline.catalog;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Serves a site's page to this machine alone, and nothing else. */
public final class SiteServer implements AutoCloseable {
  /** A page elsewhere can point its own name at this machine, but cannot send one of these. */
  private static final Pattern OWN_HOST =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

  private final Supplier<byte[]> pages;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** Starts listening; port 0 is any that is free. */
  public SiteServer(Site site, int port) {
    this(site::page, port);
  }

  SiteServer(Supplier<byte[]> pages, int port) {
    this.pages = pages;
    try {
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      this.server = HttpServer.create(new InetSocketAddress(loopback, port), 0);
    } catch (IOException e) {
      throw new GrainlineException(
          Outcome.FAILED,
          "cannot listen on port "
              + port
              + ": "
              + e.getMessage()
              + "\n  choose another with --port",
          e);
    }
    server.createContext("/", this::answer);
    server.setExecutor(threads);
    server.start();
  }

  public URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String host = exchange.getRequestHeaders().getFirst("Host");
      String path = exchange.getRequestURI().getRawPath();
      String method = exchange.getRequestMethod();
      if (host == null || !OWN_HOST.matcher(host).matches()) {
        exchange.sendResponseHeaders(403, -1);
      } else if (!method.equals("GET") && !method.equals("HEAD")) {
        exchange.getResponseHeaders().set("Allow", "GET, HEAD");
        exchange.sendResponseHeaders(405, -1);
      } else if (!"/".equals(path) && !"/index.html".equals(path)) {
        exchange.sendResponseHeaders(404, -1);
      } else {
        byte[] page = pages.get();
        exchange.getResponseHeaders().set("Content-Type", "text/html; charset=utf-8");
        exchange.getResponseHeaders().set("Cache-Control", "no-store");
        exchange.sendResponseHeaders(200, method.equals("GET") ? page.length : -1);
        if (method.equals("GET")) {
          exchange.getResponseBody().write(page);
        }
      }
    }
  }
}
