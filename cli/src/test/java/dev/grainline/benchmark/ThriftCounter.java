package dev.grainline.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/** Passes connections on to a Thrift server, and counts the statements that go through. */
final class ThriftCounter implements AutoCloseable {
  private static final String CALL = "ExecuteStatement";

  private final URI server;
  private final ServerSocket door = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong statements = new AtomicLong();

  ThriftCounter(String url) throws IOException {
    this.server = URI.create(url.substring("jdbc:".length()));
    inBackground(this::accept);
  }

  String url() {
    return "jdbc:hive2://127.0.0.1:" + door.getLocalPort();
  }

  long statements() {
    return statements.get();
  }

  @Override
  public void close() throws IOException {
    door.close();
    threads.shutdown();
  }

  private Void accept() throws IOException {
    while (!door.isClosed()) {
      Socket client = door.accept();
      Socket spark = new Socket(server.getHost(), server.getPort());
      inBackground(() -> pump(client, spark, statements));
      inBackground(() -> pump(spark, client, new AtomicLong()));
    }
    return null;
  }

  private static Void pump(Socket from, Socket to, AtomicLong calls) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      // The end of what was read last, in case the name of a call is cut in two.
      String tail = "";
      for (int size; (size = from.getInputStream().read(buffer)) > 0; ) {
        String text = tail + new String(buffer, 0, size, ISO_8859_1);
        calls.addAndGet(text.split(CALL, -1).length - 1);
        tail = text.substring(Math.max(0, text.length() - CALL.length() + 1));
        to.getOutputStream().write(buffer, 0, size);
      }
    }
    return null;
  }

  /** Each piece of work ends with an exception when its socket is closed. */
  private void inBackground(Callable<Void> work) {
    Future<Void> unused = threads.submit(work);
  }
}
