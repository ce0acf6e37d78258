package dev.grainline.materialization;

import dev.grainline.check.Check;
import dev.grainline.model.Source;
import java.util.List;

/** A source, checked and placed in time. */
public record SourceNode(Source declared, Timing timing, List<Check> checks, List<Check> lateChecks)
    implements Node {
  @Override
  public List<Edge> edges() {
    return List.of();
  }

  @Override
  public String kindName() {
    return "source";
  }
}
