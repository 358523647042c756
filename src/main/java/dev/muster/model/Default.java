package dev.muster.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The value of a component that a document leaves out, written as in a document; {@code "{}"} is a record made of its
 * own defaults. Without this, a nullable component is null, a collection is empty, a boolean is false, and any other
 * component is required.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Default {
    String value();
}
