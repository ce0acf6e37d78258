package dev.grainline.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.git.Provenance.Stamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is kept of HEAD between runs spares reading the repository, and never outlives HEAD. */
class ProvenanceTest {
  @TempDir Path root;
  private TestRepository repository;
  private String first;

  @BeforeEach
  void commitAndLookOnce() throws IOException {
    repository = TestRepository.init(root).write("models/a.sql", "SELECT 1\n");
    Files.createDirectory(root.resolve(".grainline"));
    first = repository.commit();
    assertThat(stamp()).contains(new Stamp(first, false));
  }

  @Test
  void theRepositoryIsNotReadAgainWhileHeadStays() throws IOException {
    Files.move(root.resolve(".git/objects"), root.resolve(".git/aside"));
    assertThat(stamp()).contains(new Stamp(first, false));
    repository.write("models/a.sql", "SELECT 2\n");
    assertThat(stamp()).contains(new Stamp(first, true));
    repository.write("models/a.sql", "SELECT 1\r\n");
    assertThat(stamp()).contains(new Stamp(first, false));

    Files.delete(root.resolve(".grainline/git-head"));
    assertThat(stamp()).isEmpty();
  }

  @Test
  void aMovedHeadIsSeenWhetherLoosePackedOrDetached() throws IOException {
    repository.write(".git/packed-refs", first + " refs/heads/main\n");
    String second = repository.write("models/a.sql", "SELECT 2\n").commit();
    assertThat(stamp()).contains(new Stamp(second, false));

    Files.delete(root.resolve(".git/refs/heads/main"));
    assertThat(stamp()).contains(new Stamp(first, true));
    repository.write(".git/HEAD", second + "\n");
    assertThat(stamp()).contains(new Stamp(second, false));
    repository.write(".git/HEAD", "ref: refs/heads/unborn\n");
    assertThat(stamp()).isEmpty();
  }

  @Test
  void whatWasKeptIsIgnoredWhenCutShortOrCopiedToAnotherProject() throws IOException {
    String kept = Files.readString(root.resolve(".grainline/git-head"));
    repository.write("copy/models/a.sql", "SELECT 1\n").write("copy/.grainline/git-head", kept);
    assertThat(new Provenance(root.resolve("copy")).get()).contains(new Stamp(first, true));

    repository.write(".grainline/git-head", kept.substring(0, 50));
    assertThat(stamp()).contains(new Stamp(first, false));
  }

  private Optional<Stamp> stamp() {
    return new Provenance(root).get();
  }
}
