package dev.grainline.sql.internal.parse;

import java.util.List;
import java.util.Optional;

/**
 * What the parser made of some text.
 *
 * @param tree after an obstacle, as much as could be read
 * @param obstacle the first thing that could not be read; the engine may well accept it
 * @param steps how often a token was looked at, as a measure of the work done
 */
public record Parsed<T extends Syntax>(
    T tree, List<Token> tokens, Optional<Obstacle> obstacle, long steps) {}
