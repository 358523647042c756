package dev.muster.model;

/** What the instances of a workload run. A change of either part makes a new version and replaces them. */
public record Version(int number, Run run, @Default("{}") Needs resources) {}
