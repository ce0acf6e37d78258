package dev.grainline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The help, and mistakes in a command's words. */
class UsageTest extends Conformance {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rnu                                              | did you mean "run"
          -p . run                                         | options go after the command
          run --thread 2                                   | did you mean --threads
          run --threads 0                                  | a whole number
          run --date 2024-02-30                            | like 2024-01-31
          run --wait soon                                  | like 30s
          run --wait 30                                    | like 30s
          run --var n                                      | NAME=VALUE
          run -t nowhere                                   | nowhere
          backfill --from 2024-01-01                       | both --from and --to
          backfill --from 2024-01-02 --to 2024-01-01       | --from is after --to
          plan --date 2024-01-02 --from 2024-01-01         | one or the other
          sql                                              | QUERY
          ls --format yaml                                 | json
          """)
  void aMistakeEndsWithStatus2AndItsFix(String command, String advice) {
    assertThat(project().fails(2, command.split(" ", -1)).says(advice).out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0,0", "30s,30", "5m,300", "2h,7200", "30 minutes,1800", "1 day,86400"})
  void readsDurations(String text, long seconds) {
    assertThat(new Converters.Patience().convert(text)).hasSeconds(seconds);
  }

  @Test
  void everyCommandHasHelpAndItsOptionsAreInTheManual() throws IOException {
    TestProject p = project();
    String manual = Files.readString(Path.of("..", "docs", "commands.md"));
    String completion = p.call("completion").out();
    for (String name : Commands.names()) {
      p.call("--help").says("\n  " + name + " ");
      p.call(name, "--help").says("Usage: grainline " + name, "--project-dir", "Examples:");
      assertThat(manual).contains("`" + name);
      CommandLine parser = Commands.parser(name);
      for (OptionSpec option : parser.getCommandSpec().options()) {
        assertThat(manual).as("docs/commands.md").contains(option.longestName());
        assertThat(completion).contains(option.longestName());
      }
    }
    p.call("help", "run").says("--threads");
    p.fails(2).says("Commands:");
  }
}
