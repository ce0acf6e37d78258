package dev.grainline.review;

import dev.grainline.conformance.CommandResult;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import dev.grainline.git.TestRepository;
import org.junit.jupiter.api.Test;

/** What a review tells from the files alone. */
class BreaksTest extends Conformance {
  private static final String CLEAN = "materialization: incremental\nfrom: source.events\n";

  private CommandResult review(String before, String after) {
    TestProject p =
        project(TestEngine.DUCKDB)
            .events("1,2024-01-01 10:00:00,5,ios")
            .model("clean", CLEAN + before);
    TestRepository.init(p.directory()).commit();
    return p.model("clean", CLEAN + after).call("plan", "--against", "main").says("1 changed");
  }

  @Test
  void aColumnThatLeavesSelectIsRemoved() {
    review("select: {amount: amount, device: device, seen_at: seen_at}", "select: {amount: amount}")
        .says("the column device is removed")
        .neverSays("the column amount", "the column seen_at");
  }

  @Test
  void aColumnThatMovesBetweenSelectAndExprStays() {
    review(
            "select: {amount: amount, cents: amount * 100}\ncolumns: {twice: {expr: amount * 2}}",
            "select: {amount: amount, twice: amount * 2}\ncolumns: {cents: {expr: amount * 100}}")
        .neverSays("breaks:");
  }
}
