package dev.grainline.check;

import dev.grainline.config.Settings;

/** {@code not_null}. */
record NotNull(TestScope focus) implements RowRule {
  static final TestKind<Settings> KIND =
      TestKind.bare("not_null", "No value is NULL.", NotNull::new);

  @Override
  public String definition() {
    return focus.define("not_null");
  }

  @Override
  public String violation(TestExecution trial) {
    return trial.isNull(focus.column());
  }

  @Override
  public String offence() {
    return "where " + focus.column() + " is null";
  }
}
