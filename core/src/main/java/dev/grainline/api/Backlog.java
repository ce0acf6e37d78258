package dev.grainline.api;

/**
 * The changes of a model that one of its exports has yet to get.
 *
 * @param destination the export's path, or {@code CONNECTION:TOPIC}
 * @param bodies how many bodies of work are queued
 * @param rows how many rows they change, at most
 */
public record Backlog(String model, String destination, int bodies, long rows) {}
