package dev.grainline.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.ingest.internal.remote.Downloads;
import dev.grainline.spi.FileStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DownloadsTest {
  private static final int SIZE = 10;

  private final AtomicLong mostOnDisk = new AtomicLong();
  private final AtomicInteger fetches = new AtomicInteger();

  /** Writes each file's address as its contents, and watches the folder. */
  private final FileStore.Client store =
      new FileStore.Client() {
        @Override
        public List<FileStore.Entry> list(String prefix) {
          return IntStream.range(0, 40)
              .mapToObj(
                  n -> new FileStore.Entry("x://b/%04d".formatted(n), SIZE, Instant.EPOCH, "v"))
              .toList();
        }

        @Override
        public void fetch(FileStore.Entry entry, Path to) throws IOException {
          Files.writeString(to, entry.address());
          fetches.incrementAndGet();
          try (Stream<Path> copies = Files.list(to.getParent())) {
            mostOnDisk.accumulateAndGet(copies.count() * SIZE, Math::max);
          }
        }

        @Override
        public void close() {}
      };

  private void readTwice(long mostBytes) throws IOException {
    Path last = Path.of("");
    try (Downloads downloads = new Downloads(null, store, mostBytes)) {
      store.list("").forEach(downloads::expect);
      for (int pass = 0; pass < 2; pass++) {
        for (FileStore.Entry entry : store.list("")) {
          last = downloads.path(entry);
          assertThat(last).hasContent(entry.address());
        }
      }
    }
    assertThat(last.getParent()).doesNotExist();
  }

  @Test
  void filesThatFitAreFetchedOnce() throws IOException {
    readTwice(40 * SIZE);
    assertThat(fetches).hasValue(40);
  }

  @Test
  void theDiskIsBounded() throws IOException {
    readTwice(5 * SIZE);
    assertThat(mostOnDisk).hasValueLessThanOrEqualTo(5 * SIZE);
    assertThat(fetches).hasValue(80);
  }
}
