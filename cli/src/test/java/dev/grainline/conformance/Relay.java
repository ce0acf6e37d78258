package dev.grainline.conformance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands between a project and the test's Trino server, and cuts every link at a chosen statement.
 * Trino makes its links from the request's host, so they lead through here too.
 */
final class Relay implements AutoCloseable {
  /** How far the chosen statement gets. */
  enum Cut {
    BEFORE_IT_IS_SENT,
    /** Trino starts a statement when it is first asked for its progress, so that gets through. */
    BEFORE_ITS_ANSWER
  }

  private static final Pattern QUEUED = Pattern.compile("/v1/statement/queued/\\w+");

  private final URI server = URI.create(TestEngine.trinoUrl().substring("jdbc:".length()));
  private final ServerSocket door =
      new ServerSocket(0, 0, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile Optional<Pattern> chosen = Optional.empty();
  private volatile Cut cut = Cut.BEFORE_IT_IS_SENT;
  private volatile Optional<String> progress = Optional.empty();
  private volatile boolean isDown;

  Relay() throws IOException {
    inBackground(this::accept);
  }

  String url() {
    return "jdbc:trino://127.0.0.1:" + door.getLocalPort();
  }

  void cutAt(String statement, Cut when) {
    cut = when;
    chosen = Optional.of(Pattern.compile(statement));
  }

  /** Lets connections through again, and tells whether they had been cut. */
  boolean mend() {
    boolean wasDown = isDown;
    chosen = Optional.empty();
    progress = Optional.empty();
    isDown = false;
    return wasDown;
  }

  @Override
  public void close() {
    shut(door);
    goDown();
  }

  private void accept() throws IOException {
    while (!door.isClosed()) {
      Socket client = door.accept();
      if (isDown) {
        client.close();
      } else {
        inBackground(new Link(client)::open);
      }
    }
  }

  private void goDown() {
    isDown = true;
    sockets.forEach(Relay::shut);
  }

  /** One connection, on which requests and answers take turns. */
  private final class Link {
    private final Socket client;
    private final StringBuilder request = new StringBuilder();

    Link(Socket client) {
      this.client = client;
    }

    void open() throws IOException {
      Socket trino = new Socket(server.getHost(), server.getPort());
      sockets.addAll(List.of(client, trino));
      inBackground(() -> pump(trino, client, this::passesAnswer));
      pump(client, trino, this::passesRequest);
    }

    private synchronized boolean passesRequest(String bytes) {
      request.append(bytes);
      return cut != Cut.BEFORE_IT_IS_SENT || !isChosen();
    }

    private synchronized boolean passesAnswer(String bytes) {
      if (progress.filter(path -> request.indexOf(path) >= 0).isPresent()) {
        return false;
      }
      Matcher next = QUEUED.matcher(bytes);
      if (!isChosen()) {
        request.setLength(0);
      } else if (next.find()) {
        progress = Optional.of(next.group());
        request.setLength(0);
      }
      return true;
    }

    private boolean isChosen() {
      return chosen.filter(statement -> statement.matcher(request).find()).isPresent();
    }

    private void pump(Socket from, Socket to, Predicate<String> passes) throws IOException {
      try (from;
          to) {
        to.setTcpNoDelay(true);
        byte[] buffer = new byte[1 << 16];
        for (int size; (size = from.getInputStream().read(buffer)) > 0; ) {
          if (isDown || !passes.test(new String(buffer, 0, size, ISO_8859_1))) {
            goDown();
            return;
          }
          to.getOutputStream().write(buffer, 0, size);
        }
      }
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void inBackground(Work work) {
    Thread thread = new Thread(() -> untilClosed(work), "relay");
    thread.setDaemon(true);
    thread.start();
  }

  private static void shut(Closeable socket) {
    untilClosed(socket::close);
  }

  private static void untilClosed(Work work) {
    try {
      work.run();
    } catch (IOException closed) {
      // That is how a link ends, and the client is the one to notice.
    }
  }
}
