package dev.grainline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.diagnostic.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailuresTest {
  @Test
  void logsAnUnexpectedFailureWithoutSecrets(@TempDir Path project) throws IOException {
    Screen screen = new Screen(project, Map.of("TRINO_PASSWORD", "hunter2"), OptionalInt.empty());
    screen.console().logUnder(project);

    Outcome outcome = Failures.report(new IllegalStateException("bad hunter2"), screen.console());

    assertThat(outcome).isEqualTo(Outcome.FAILED);
    assertThat(screen.err()).contains("bad ***", ".grainline/logs/error-").doesNotContain("\tat ");
    try (Stream<Path> logs = Files.list(project.resolve(".grainline/logs"))) {
      assertThat(logs.findFirst().orElseThrow())
          .content()
          .contains("\tat dev.grainline")
          .doesNotContain("hunter2");
    }
  }

  @Test
  void aReaderThatStopsEarlyIsNoFailureButAFullDiskIs() {
    Screen screen = new Screen();
    Function<String, Outcome> writing =
        reason ->
            Failures.report(new Console.OutputFailure(new IOException(reason)), screen.console());
    assertThat(writing.apply("Broken pipe")).isEqualTo(Outcome.DONE);
    assertThat(screen.err()).isEmpty();
    assertThat(writing.apply("No space left on device")).isEqualTo(Outcome.FAILED);
    assertThat(screen.err()).isEqualTo("cannot write the output: No space left on device\n");
  }
}
