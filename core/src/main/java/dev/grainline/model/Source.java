package dev.grainline.model;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import java.util.List;

/** A source, with the chosen target's entry of {@code targets} already applied to its settings. */
public record Source(Ref ref, String path, Settings settings, List<Named<Settings>> columns)
    implements Declared {}
