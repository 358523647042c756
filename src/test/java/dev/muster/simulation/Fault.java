package dev.muster.simulation;

/** What can go wrong, each with its usual odds: one in so many of its occasions. */
enum Fault {
    // At each commit.
    CRASH_BEFORE_COMMIT(150),
    CRASH_AFTER_COMMIT(150),
    COMMIT_FAILS(300),
    COMMIT_UNCONFIRMED(300),
    SLOW_COMMIT(40),

    // At each call to a cluster.
    CRASH_BEFORE_CALL(300),
    CRASH_AFTER_CALL(300),
    CALL_LOST(30),
    ANSWER_LOST(30),
    CALL_ARRIVES_LATE(30),

    // At each message between Muster's parts.
    REPORT_LOST(20),
    REPORT_REPEATED(10),
    REPORT_OVERTAKEN(10),
    ORDERS_LOST(60),
    ORDERS_LATE(20),
    PROFILE_FAILS(15),
    SCHEDULER_FAILS(30),
    SCHEDULER_RESTARTS(30),
    SCHEDULER_LATE(10),

    // Each second.
    CONTROLLER_FREEZES(200),
    COLLECTOR_CRASHES(150),
    PART_CUT_OFF(100),
    DISPATCHER_LEAVES(120),
    CLUSTER_CUT_OFF(60),
    FLEET_CUT_OFF(400),
    CLUSTER_DOWN(100),
    CLUSTER_FLAPS(200),
    CLUSTER_REBOOTS(150),
    NODE_CUT_OFF(100),
    LISTINGS_FAIL(200),
    INSTANCES_CRASH(200),
    OTHERS_TAKE_ROOM(80);

    final int odds;

    Fault(int odds) {
        this.odds = odds;
    }
}
