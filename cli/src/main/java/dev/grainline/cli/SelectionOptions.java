package dev.grainline.cli;

import dev.grainline.api.Selection;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that choose models. */
final class SelectionOptions {
  @Option(
      names = {"-s", "--select"},
      arity = "1..*",
      paramLabel = "SELECTOR",
      order = 50,
      description =
          "Only these: name, +name, name+, 2+name, @name, tag:x, path:x, owner:x, source:x+, column:ref.x.y or git:REV. A space unites, a comma intersects.")
  private List<String> select = new ArrayList<>();

  @Option(
      names = "--exclude",
      arity = "1..*",
      paramLabel = "SELECTOR",
      order = 51,
      description = "Leaves these out.")
  private List<String> exclude = new ArrayList<>();

  Selection get() {
    return new Selection(select, exclude);
  }
}
