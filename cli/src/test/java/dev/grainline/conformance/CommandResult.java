package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** How a command ended, and what it printed. */
public record CommandResult(List<String> args, int status, String out, String err) {
  /** Asserts that each text is somewhere in the output or the messages, whatever its case. */
  public CommandResult says(String... texts) {
    for (String text : texts) {
      assertThat(out + err).containsIgnoringCase(text);
    }
    return this;
  }

  public CommandResult neverSays(String... texts) {
    assertThat(out + err).doesNotContainIgnoringCase(texts);
    return this;
  }

  public List<String> lines() {
    return out.lines().toList();
  }

  @Override
  public String toString() {
    return "grainline " + String.join(" ", args) + " exited with " + status + "\n" + out + err;
  }
}
