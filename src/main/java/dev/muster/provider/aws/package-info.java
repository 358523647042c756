/** Machines on AWS. Start reading at {@link AwsProvider}. */
@NullMarked
package dev.muster.provider.aws;

import org.jspecify.annotations.NullMarked;
