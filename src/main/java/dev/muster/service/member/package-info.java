/**
 * What makes a process one member of a clustered control plane: {@link dev.muster.service.member.MemberVerticle} keeps its
 * place in the roll, and {@link dev.muster.service.member.PostVerticle} carries its messages to the others.
 *
 * <p>Only these two have addresses on the clustered event bus. Hazelcast admits members to it, and decides nothing else.
 */
@NullMarked
package dev.muster.service.member;

import org.jspecify.annotations.NullMarked;
