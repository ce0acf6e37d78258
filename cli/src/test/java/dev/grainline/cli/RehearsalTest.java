package dev.grainline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.git.internal.GitSettings;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RehearsalTest {
  /** The launcher hides a failure, which would only make every start slower. */
  @Test
  void everyCommandSucceeds(@TempDir Path folder) throws IOException, GitAPIException {
    GitSettings.isolate();
    StringWriter said = new StringWriter();
    Host host =
        new Host(
            Reader.nullReader(),
            new StringWriter(),
            said,
            folder,
            Map.of(),
            Clock.systemUTC(),
            OptionalInt.empty());
    List<String> failed = new Rehearsal(host).play();
    assertThat(failed).withFailMessage("%s%n%s", failed, said).isEmpty();
  }
}
